# Build with `breadwater build OUT`, which runs the notebooks and then hands them to Jupyter Book.
title: Bread and Water
logo: _static/mark.svg
only_build_toc_files: true

execute:
  execute_notebooks: "off"
  # The build prints a notebook's warnings in the terminal; they do not belong on the page.
  stderr_output: remove

parse:
  myst_enable_extensions: [amsmath, attrs_block, attrs_inline, colon_fence, deflist, dollarmath]

html:
  favicon: _static/mark.svg
  extra_footer: "<p>Text under CC BY-NC-SA 4.0, code under the MIT licence.</p>"

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, less Thebe, whose script throws an error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
    language: en
    myst_heading_anchors: 4
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    # Sources hold the solutions. Readers get the stand-alone notebooks instead.
    html_copy_source: false
    html_use_index: false
    html_context: {default_mode: auto}
    mathjax_path: mathjax/tex-chtml.js
    mathjax3_config:
      options: {enableMenu: false}
      # Without this package an unknown macro is an error, which the tests look for.
      tex: {packages: {"[-]": [noundefined]}}
    html_theme_options:
      logo: {text: Bread and Water}
      search_bar_text: Search the book
      toc_title: On this page
      # Left at its default, this doubles the search box and disables the phone menu.
      navbar_persistent: []
      footer_content_items: [extra-footer.html]
      back_to_top_button: false
      use_download_button: false
      use_fullscreen_button: false
      repository_url: ""
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
