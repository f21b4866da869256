import {
  Column,
  Entity,
  JoinColumn,
  ManyToOne,
  OneToMany,
  PrimaryColumn,
  type ValueTransformer,
} from "typeorm";
import type { DefinitionPart } from "./compare-definitions.js";
import type { Definition } from "./definition.js";

const IN_MILLISECONDS: ValueTransformer = {
  from: (time: Date | null) => time && time.getTime(),
  to: (time: number | null) => (time === null ? null : new Date(time)),
};

@Entity("experiments")
export class Experiment {
  @PrimaryColumn("integer")
  key!: number;

  @Column("text", { name: "id" })
  name!: string;

  /** Oldest first. Empty for an experiment that only has assignments. */
  @OneToMany(() => StoredDefinition, (stored) => stored.experiment)
  history!: StoredDefinition[];

  /** The definition in force. */
  get definition(): Definition | null {
    return this.history.at(-1)?.definition ?? null;
  }
}

/** One of the definitions that an experiment has had. */
@Entity("experiment_definitions")
export class StoredDefinition {
  @PrimaryColumn("integer", { name: "experiment_key" })
  experimentKey!: number;

  /** Its position in the experiment's history, from 1. */
  @PrimaryColumn("integer")
  version!: number;

  @ManyToOne(() => Experiment)
  @JoinColumn({ name: "experiment_key" })
  experiment?: Experiment;

  @Column("jsonb")
  definition!: Definition;

  /** Milliseconds since 1970. Null where it is not known. */
  @Column("timestamptz", { name: "defined_at", nullable: true, transformer: IN_MILLISECONDS })
  definedAt!: number | null;

  /** The parts that it changed after data had come. */
  @Column("text", { array: true })
  amendments!: DefinitionPart[];
}
