import { type Exporter, isoTime } from "./exporter.js";

export const EXPERIMENT_EXPORTERS: Exporter[] = [
  {
    name: "assignments",
    sql: `select e.id as experiment, u.id as user_id, v.id as variant, ${isoTime("assigned_at")} as assigned_at,
                 outcomes as attributes
          from assignments left join (
            select user_key, experiment_key, jsonb_object_agg(id, value) as outcomes
            from outcomes join labels on key = outcome_key group by user_key, experiment_key
          ) as measured using (user_key, experiment_key)
          join experiments e on e.key = experiment_key join users u on u.key = user_key
          join labels v on v.key = variant_key`,
  },
  {
    name: "experiments",
    sql: `select id as experiment_name, definition::text as experiment_definition, version as definition_version,
                 ${isoTime("defined_at")} as defined_at, to_json(amendments)::text as amendments
          from experiment_definitions join experiments on key = experiment_key order by id, version`,
  },
];
