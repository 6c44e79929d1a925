import { api, result } from "./client";
import type { Schemas, Study } from "./types";

export type NewStudy = Schemas["NewStudy"];

/** With the same key, a request that is sent twice starts one study. */
export function startStudy(body: NewStudy, key?: string): Promise<Study> {
  const header = { "idempotency-key": key };
  return result(api.POST("/api/v1/studies", { body, params: { header } }));
}

export function ofStudy(study_id: string) {
  return { params: { path: { study_id } } };
}

export function revokeShare(share_id: string) {
  return result(api.DELETE("/api/v1/shares/{share_id}", { params: { path: { share_id } } }));
}
