import { createApiKey } from "../../src/store/access/api-keys.js";

export const bearer = (key) => ({ authorization: `Bearer ${key}` });

let made = 0;

/** Makes a key, and returns a function that asks with it. The service's own requests get an admin's. */
export async function askerWith(service, role, attributes = []) {
  const create = (role, attributes = []) =>
    service.store.write((writer) => createApiKey(writer, `key ${++made}`, role, attributes));
  service.headers ??= bearer(await create("admin"));
  const headers = bearer(await create(role, attributes));
  return (query, variables = {}) => service.ask(query, variables, headers);
}

export const codeOf = ({ errors }) => errors?.[0].extensions.code;
