# Build with `breadwater build OUT`. It runs the notebooks, cuts the chapters into lessons, hands
# them to Jupyter Book, and puts each page in the frame of breadwater/site/templates/.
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
  config:
    extensions: [jupyter_book, myst_nb, sphinx_comments, sphinx_external_toc]
    language: en
    myst_heading_anchors: 4
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_copy_source: false
    html_use_index: false
