"""The op reference and the table of 1.x names, written from the engine's definitions while the book is built.

`entries` lists what is public, `probes` runs each example and learns from it, `pages` writes the Markdown,
and `extension` hands that to Sphinx, together with a page for each source file.
"""
