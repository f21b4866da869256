import { type Exporter, isoTime } from "./exporter.js";

const VISITORS = `concert_visitors join concerts c on c.key = concert_key join users u on u.key = user_key`;

export const CONCERT_EXPORTERS: Exporter[] = [
  {
    name: "concerts",
    sql: `select name as concert, position as running_order, t.id as track_id, nullif(pair, 0) as pair, ${isoTime("created_at")} as created_at,
                 nullif(lost_visitor, false) as lost_visitor
          from concerts, unnest(program, pair_numbers) with ordinality as song (track_key, pair, position)
          join tracks t on t.key = track_key order by name, position`,
  },
  {
    // The rank is text because a null would be left out, and the column is what tells this file from ratings.
    name: "concert-predictions",
    sql: `select name as concert, u.id as user_id, t.id as track_id, coalesce(rank::text, '') as predicted_rank, group_label as "group"
          from ${VISITORS}, unnest(program, ranks) as song (track_key, rank) join tracks t on t.key = track_key`,
  },
  {
    name: "concert-ratings",
    sql: `select name as concert, u.id as user_id, t.id as track_id,
                 nullif(liked, 0) as liking, nullif(fitted, 0) as personalization
          from ${VISITORS}, unnest(program, liking, personalization) as song (track_key, liked, fitted)
          join tracks t on t.key = track_key where liked > 0 or fitted > 0`,
  },
  {
    name: "concert-choices",
    sql: `select name as concert, u.id as user_id, pair, choice
          from ${VISITORS}, unnest(choices) with ordinality as chosen (choice, pair) where choice > 0`,
  },
];
