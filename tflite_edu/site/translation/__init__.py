"""Keep the catalogues of `locale/` in step with the English. docs/translating.md describes the work."""
