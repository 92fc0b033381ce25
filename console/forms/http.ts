import type { HttpRequest } from "../../shared/contract/definitions.js";
import { headersIn, headersText } from "./parse.js";

export const HEADERS_HINT = "One a line, as Name: value. Write a credential as {{secret:NAME}}.";

export const METHODS: Record<HttpRequest["method"], string> = {
  GET: "GET",
  POST: "POST",
  PUT: "PUT",
  PATCH: "PATCH",
  DELETE: "DELETE",
};

export interface HttpDraft {
  "http.method": HttpRequest["method"];
  "http.url": string;
  "http.headers": string;
}

export function httpDraft(http?: HttpRequest): HttpDraft {
  return {
    "http.method": http?.method ?? "POST",
    "http.url": http?.url ?? "",
    "http.headers": headersText(http?.headers),
  };
}

/** `at` is the path of the entry that holds the request, where that is not the draft itself. */
export function httpOf(draft: HttpDraft, at = ""): HttpRequest {
  return {
    method: draft["http.method"],
    url: draft["http.url"].trim(),
    headers: headersIn(draft["http.headers"], `${at}http.headers`),
  };
}
