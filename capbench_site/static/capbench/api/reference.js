const place = document.getElementById("reference");

// Swagger UI's own layout brings a second title and a second <main>.
const layout = ({ React }) => ({
  components: {
    Bare: ({ getComponent, specSelectors }) => {
      const part = (name) => React.createElement(getComponent(name, true));
      const parts = specSelectors.isOAS3() ? ["AuthorizeBtnContainer", "operations"].map(part) : [];
      const icons = React.createElement(getComponent("SvgAssets"));
      return React.createElement("div", { className: "swagger-ui" }, icons, part("errors"), ...parts);
    },
  },
});

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();

SwaggerUIBundle({
  domNode: place,
  url: place.dataset.schema,
  plugins: [layout],
  layout: "Bare",
  defaultModelExpandDepth: 3,
  validatorUrl: null, // the default is another host
});
