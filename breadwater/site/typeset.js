/* global MathJax */
// Run at build time, in a bare JavaScript engine. `sources` holds MathJax's files by name.
globalThis.startMathJax = (sources) => {
  globalThis.global = globalThis;
  globalThis.MathJax = {
    loader: {
      paths: { mathjax: "." },
      load: ["adaptors/liteDOM", "input/tex-full", "output/chtml", "a11y/assistive-mml"],
      require: (name) => new Function(sources[name])(),
    },
    tex: {
      // These two would print a mistake in red, where it should stop the build.
      packages: { "[-]": ["noerrors", "noundefined"] },
      formatError: (_, error) => {
        throw new Error(error.message);
      },
    },
    chtml: { fontURL: "fonts", scale: 1.08 },
    startup: { typeset: false },
  };
  MathJax.loader.require("./startup.js");
};

globalThis.typeset = (formulas) =>
  formulas.map(({ tex, display }) => {
    try {
      return { html: MathJax.startup.adaptor.outerHTML(MathJax.tex2chtml(tex, { display })) };
    } catch (error) {
      return { error: `${error.message}: ${tex.trim()}` };
    }
  });

globalThis.styleSheet = () => MathJax.startup.adaptor.textContent(MathJax.chtmlStylesheet());
