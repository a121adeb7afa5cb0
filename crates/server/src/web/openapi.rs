//! Routes and their OpenAPI document, made together so that neither lacks what the other has.

use std::sync::Arc;

use axum::Router;
use axum::handler::Handler;
use axum::routing::{MethodRouter, get, post};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::Site;
use super::problem::Problem;

pub(super) struct Api {
    router: Router<Arc<Site>>,
    paths: Value,
    schemas: SchemaGenerator,
}

/// Says more of the operation that was just added.
pub(super) struct Operation<'a> {
    description: &'a mut Value,
    schemas: &'a mut SchemaGenerator,
}

impl Api {
    pub fn new() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|settings| settings.definitions_path = "/components/schemas".into());
        Self { router: Router::new(), paths: json!({}), schemas: settings.into_generator() }
    }

    pub fn get<H: Handler<T, Arc<Site>>, T: 'static>(
        &mut self,
        path: &str,
        handler: H,
        summary: &str,
    ) -> Operation<'_> {
        self.add("get", path, get(handler), summary)
    }

    pub fn post<H: Handler<T, Arc<Site>>, T: 'static>(
        &mut self,
        path: &str,
        handler: H,
        summary: &str,
    ) -> Operation<'_> {
        self.add("post", path, post(handler), summary)
    }

    fn add(
        &mut self,
        method: &str,
        path: &str,
        route: MethodRouter<Arc<Site>>,
        summary: &str,
    ) -> Operation<'_> {
        self.router = std::mem::take(&mut self.router).route(path, route);
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters: Vec<_> = names
            .map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }))
            .collect();
        let refusal = content(self.schemas.subschema_for::<Problem>().into());
        let description = &mut self.paths[format!("{}{path}", super::api::ROOT)][method];
        *description = json!({
            "summary": summary,
            "parameters": parameters,
            "responses": { "default": { "description": "It was not carried out", "content": refusal } },
        });
        Operation { description, schemas: &mut self.schemas }
    }

    /// With the document at `/openapi.json`.
    pub fn finish(mut self) -> Router<Arc<Site>> {
        let document = json!({
            "openapi": "3.1.0",
            "info": {
                "title": "Surefoot",
                "version": env!("CARGO_PKG_VERSION"),
                "description": "Runs, their evidence, approvals and findings. Times named *_ms are milliseconds, since 1970 for a moment.",
            },
            "security": [{ "token": [] }],
            "paths": self.paths,
            "components": {
                "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
                "schemas": self.schemas.take_definitions(true),
            },
        });
        self.router.route("/openapi.json", get(axum::Json(document)))
    }
}

impl Operation<'_> {
    pub fn query<Q: JsonSchema>(self) -> Self {
        let schema = Q::json_schema(self.schemas).to_value();
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        let fields =
            schema["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
                let is_required = required.iter().any(|required| required == name);
                json!({ "name": name, "in": "query", "required": is_required, "schema": schema })
            });
        if let Some(parameters) = self.description["parameters"].as_array_mut() {
            parameters.extend(fields);
        }
        self
    }

    pub fn body<B: JsonSchema>(self) -> Self {
        let content = content(self.schemas.subschema_for::<B>().into());
        self.description["requestBody"] = json!({ "required": true, "content": content });
        self
    }

    pub fn optional_body<B: JsonSchema>(self) -> Self {
        let operation = self.body::<B>();
        operation.description["requestBody"]["required"] = false.into();
        operation
    }

    pub fn gives<R: JsonSchema>(self) {
        self.gives_with::<R>("200");
    }

    pub fn gives_with<R: JsonSchema>(self, status: &str) {
        let content = content(self.schemas.subschema_for::<R>().into());
        self.description["responses"][status] =
            json!({ "description": "Done", "content": content });
    }

    pub fn gives_file(self, kind: &str) {
        self.description["responses"]["200"] =
            json!({ "description": "The file", "content": { kind: {} } });
    }
}

fn content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}
