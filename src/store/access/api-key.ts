import { Column, CreateDateColumn, Entity, PrimaryGeneratedColumn } from "typeorm";

export const ROLES = ["aggregates", "analyst", "ingest", "admin"] as const;
export type Role = (typeof ROLES)[number];

@Entity("api_keys")
export class ApiKey {
  @PrimaryGeneratedColumn()
  id!: number;

  @Column("text")
  name!: string;

  @Column("text")
  role!: Role;

  /** The user attributes by which an aggregates key may filter and group. */
  @Column("text", { array: true })
  attributes!: string[];

  /** The key itself is never stored. */
  @Column("text")
  hash!: string;

  @CreateDateColumn({ type: "timestamptz", name: "created_at" })
  createdAt!: Date;

  @Column("timestamptz", { name: "revoked_at", nullable: true })
  revokedAt!: Date | null;
}
