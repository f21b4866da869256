import { RepriseError } from "../../runtime/reprise-error.js";
import type { Role } from "../../store/access/api-key.js";
import type { Selected } from "../selections.js";
import { permissionFor, PERMISSIONS } from "./rules.js";

export function seesIndividuals(role: Role): boolean {
  return PERMISSIONS[role].includes("individuals");
}

/** Refuses the whole operation if the role may not have one of its fields. */
export function checkAccess(role: Role, selections: Selected[]): void {
  for (const { type, field, children } of selections) {
    const permission = permissionFor(type, field.name);
    if (!permission || !PERMISSIONS[role].includes(permission)) {
      throw new RepriseError("FORBIDDEN", `A key with the role ${role} may not use ${type}.${field.name}.`);
    }
    checkAccess(role, children);
  }
}
