"""Keep the catalogues in step with the English, and build a site from them. See docs/translating.md."""
