import { Column, Entity, PrimaryColumn } from "typeorm";
import type { Transaction } from "../db/transaction.js";
import type { MetricDefinition } from "./definition.js";

@Entity("defined_metrics")
export class DefinedMetric {
  @PrimaryColumn("text")
  name!: string;

  @Column("text", { nullable: true })
  description!: string | null;

  @Column("jsonb")
  definition!: MetricDefinition;
}

/** In code point order. */
export function listDefinedMetrics(transaction: Transaction): Promise<DefinedMetric[]> {
  return transaction.entities((manager) => manager.find(DefinedMetric, { order: { name: "ASC" } }));
}

export function findDefinedMetric(transaction: Transaction, name: string): Promise<DefinedMetric | null> {
  return transaction.entities((manager) => manager.findOneBy(DefinedMetric, { name }));
}
