search: false
format:
  revealjs:
    theme: [default, slides.scss]
    width: 1280
    height: 720
    margin: 0.08
    slide-number: c/t
    auto-stretch: false
    code-line-numbers: false
    code-copy: false
    filters: [slides.lua]
    include-after-body: _fit.html
