const place = document.getElementById("reference");
SwaggerUIBundle({
  domNode: place,
  url: place.dataset.schema,
  deepLinking: true,
  defaultModelsExpandDepth: -1,
  defaultModelRendering: "model",
  validatorUrl: null, // the default is another host
});
