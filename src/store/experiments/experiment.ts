import { Column, Entity, PrimaryColumn, VirtualColumn } from "typeorm";
import { historySql, type DefinitionVersion } from "./definition-history.js";
import type { Definition } from "./definition.js";

@Entity("experiments")
export class Experiment {
  @PrimaryColumn("integer")
  key!: number;

  @Column("text", { name: "id" })
  name!: string;

  /** Oldest first. Empty for an experiment that only has assignments. */
  @VirtualColumn("jsonb", { query: (alias) => historySql(`${alias}.key`) })
  history!: DefinitionVersion[];

  /** The one in force. */
  get definition(): Definition | null {
    return this.history.at(-1)?.definition ?? null;
  }
}
