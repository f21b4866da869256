import { createApiKey } from "../../src/store/access/api-keys.js";

export const bearer = (key) => ({ authorization: `Bearer ${key}` });

let made = 0;

/** Makes a key, and returns a function that asks with it. The service's own requests get an admin's. */
export async function askerWith(service, role, attributes = [], metrics = []) {
  const create = (role, grants = {}) =>
    service.store.write((writer) => createApiKey(writer, `key ${++made}`, role, grants));
  service.headers ??= bearer(await create("admin"));
  const headers = bearer(await create(role, { attributes, metrics }));
  return (query, variables = {}) => service.ask(query, variables, headers);
}

export const codeOf = ({ errors }) => errors?.[0].extensions.code;
