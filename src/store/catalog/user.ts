import { Column, Entity, PrimaryColumn } from "typeorm";

@Entity("users")
export class User {
  @PrimaryColumn("integer")
  key!: number;

  @Column("text")
  id!: string;

  @Column("integer", { nullable: true })
  age!: number | null;

  @Column("jsonb")
  attributes!: Record<string, string>;
}
