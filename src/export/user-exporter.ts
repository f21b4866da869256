import { type Exporter, isoTime } from "./exporter.js";

/** An export leaves nulls out, so a value that a row clears is written as an empty one, which is read as null. */
const orEmpty = (json: string): string => `case when ${json} = 'null' then '""' else ${json} end`;

/** A user with dated rows is exported as those and what they were given without a date; any other as they are. */
export const USER_EXPORTER: Exporter = {
  name: "users",
  sql: `select id as user_id, ${isoTime("since")} as since,
               case when fields is null then to_jsonb(age) when since is null then fields -> 'age'
                    else ${orEmpty("fields -> 'age'")} end as age,
               case when fields is null then attributes else (
                 select jsonb_object_agg(name, ${orEmpty("value")})
                 from jsonb_each(fields -> 'attributes') as attribute (name, value)
               ) end as attributes
        from users left join (
          select user_key, nullif(since, '-infinity') as since, fields from user_history
        ) as history on user_key = key
        order by key, history.since nulls first`,
};
