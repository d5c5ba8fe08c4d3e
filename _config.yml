title: Training Neural Networks on MNIST
author: ""
copyright: ""
only_build_toc_files: true
exclude_patterns: [".*", build, dist, node_modules]

execute:
  execute_notebooks: "off" # tools/execute.py runs them as the build starts
  stderr_output: remove-warn # never on a page, and an error under `make test`

html:
  favicon: book/_static/favicon.svg

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    tools.sphinx_ext: .
  config:
    # Jupyter Book's list without Thebe, Design and Togglebutton, whose scripts no page needs.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.githubpages
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - tools.sphinx_ext
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css, phone.css, print.css]
    html_js_files:
      - [downloads.js, {defer: defer}]
      - [drawer.js, {defer: defer}]
      - [enlarge.js, {defer: defer}]
      - [focus.js, {defer: defer}]
      - [print.js, {defer: defer}]
      - [search.js, {defer: defer}]
      - [tables.js, {defer: defer}]
    templates_path: [tools/sphinx_ext/templates]
    html_additional_pages:
      search: search.html
    html_context:
      default_mode: auto # unset, the theme logs an error on every page
    html_scaled_image_link: false
    html_use_index: false
    # Replaces Jupyter Book's options, which name its own repository and authors.
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: [] # or a second search box gets a bar of its own
      search_bar_text: Search this book
      use_fullscreen_button: false
      footer_content_items: extra-footer.html
      extra_footer: >-
        <p><em>Training Neural Networks on MNIST</em>. Built from notebooks that you can run
        yourself, with Jupyter Book and MathJax.</p>
    mathjax3_config:
      options:
        enableMenu: false # its entries load parts of MathJax that the site leaves out
    myst_heading_anchors: 4
    nb_merge_streams: true
    nb_render_markdown_format: myst # the default has neither tables nor maths
