import { Any, Column, Entity, PrimaryColumn } from "typeorm";
import type { Reader } from "../db/reader.js";

/** The name of a variant or of an outcome. All experiments share them. */
@Entity("labels")
export class Label {
  @PrimaryColumn("integer")
  key!: number;

  @Column("text", { name: "id" })
  name!: string;
}

/** The labels with these keys, in code point order. */
export function findLabels(reader: Reader, keys: number[]): Promise<Label[]> {
  return reader.entities((manager) =>
    manager.find(Label, { where: { key: Any(keys) }, order: { name: "ASC" } }),
  );
}
