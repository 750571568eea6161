const root = document.getElementById("api-docs");

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  validatorUrl: null, // it would send the schema's address to swagger.io
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});
