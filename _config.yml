# Jupyter Book's settings. docs/book.md explains the build.
title: Tensors, from the inside
author: the tflite_edu project
copyright: "2026"
logo: _static/logo.svg
only_build_toc_files: false # A chapter that is missing from _toc.yml is a warning.

execute:
  execute_notebooks: force # The cache would not notice a change to the engine.
  timeout: 120
  run_in_temp: true # The chapters may be read-only package data.
  show_tb: true
  stderr_output: warn # A Python warning in a cell fails the build.

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  favicon: _static/favicon.svg
  extra_footer: TensorFlow is a trademark of Google LLC. This course is not affiliated with Google.

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, less thebe and intersphinx, which exist to call other hosts.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx.ext.githubpages
      - tflite_edu.site.extension
      - tflite_edu.site.downloads
    language: en
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the {type}
    nb_code_prompt_hide: Hide the {type}
    copybutton_selector: div.highlight pre:not(.cell_output pre)
    nb_merge_streams: true
    nb_ipywidgets_js: {}
    nb_mime_priority_overrides: [[html, application/vnd.jupyter.widget-view+json, null]]
    nb_render_text_lexer: none
    nb_render_error_lexer: none
    html_math_renderer: mathml
    html_copy_source: false
    html_show_copyright: false
    html_context:
      default_mode: light # For readers without JavaScript; the others follow their system.
    html_theme_options:
      logo:
        text: Tensors, from the inside
        alt_text: ""
      navbar_persistent: [] # Otherwise there are two search bars.
      use_download_button: false
      use_fullscreen_button: false
