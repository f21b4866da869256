import { Column, Entity, PrimaryColumn } from "typeorm";

@Entity("tracks")
export class Track {
  @PrimaryColumn("integer")
  key!: number;

  @Column("text")
  id!: string;

  @Column("text", { nullable: true })
  title!: string | null;

  @Column("text", { nullable: true })
  artist!: string | null;

  @Column("text", { nullable: true })
  album!: string | null;

  @Column("text", { nullable: true })
  genre!: string | null;

  @Column("date", { name: "release_date", nullable: true })
  releaseDate!: string | null;

  @Column("double precision", { nullable: true })
  acousticness!: number | null;

  @Column("double precision", { nullable: true })
  danceability!: number | null;

  @Column("double precision", { nullable: true })
  energy!: number | null;

  @Column("double precision", { nullable: true })
  valence!: number | null;

  @Column("jsonb")
  attributes!: Record<string, string>;

  /** Whether a table of tracks or of features, or a concert, gave the track. Erasure never removes one that did. */
  @Column("boolean", { select: false })
  described?: boolean;
}

/** A Spotify URI of a track. A track has several if it was released again, and a URI has several if it was renamed. */
@Entity("track_aliases")
export class Alias {
  @PrimaryColumn("text")
  alias!: string;

  @PrimaryColumn("integer", { name: "track_key" })
  trackKey!: number;
}
