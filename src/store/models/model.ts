import { Column, Entity, PrimaryColumn } from "typeorm";

/** One version of a fitted model. It never changes. */
@Entity("models")
export class Model {
  @PrimaryColumn("text")
  kind!: string;

  /** Empty for the whole log. */
  @PrimaryColumn("text")
  surface!: string;

  /** Counts up from 1 for each kind and surface. */
  @PrimaryColumn("integer")
  version!: number;

  @Column("timestamptz", { name: "fitted_at" })
  fittedAt!: Date;

  /** It can take megabytes, so a lookup leaves it out. */
  @Column("json", { select: false })
  content?: object;
}
