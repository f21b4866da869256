import type { Race } from "./race.js";
import { HISTORY, PACKED_PLAY } from "./sql.js";

interface Answer {
  reliability: {
    cells: { playCount: number; gapFromSeconds: number; posterior: { listens: number; skips: number } }[];
  };
}

const CELL = "{ playCount gapFromSeconds gapToSeconds posterior { listens skips mean hdi { lower upper } } }";

/** Finding the histories of one play costs more than passing them through the window. Gaps are in milliseconds. */
const CELLS = `
  with plays as (select ${HISTORY} as history, ${PACKED_PLAY} as play from events where event = 'play'),
  timed as (select *, play & 1 = 1 as listened, case when listened then play >> 1 end as listened_at from plays),
  placed as (
    select listened, count(listened_at) over earlier as play_count,
           (play >> 1) - lag(listened_at ignore nulls) over earlier as gap
    from timed
    window earlier as (partition by history order by play rows between unbounded preceding and 1 preceding)
  )
  select least(play_count, 50),
         (case when gap < 100000 then -1 else least(floor(5 * log10(gap / 100000)), 30) end)::integer,
         count_if(listened), count_if(not listened)
  from placed where play_count > 0 group by all order by 1, 2`;

export const GRID: Race<Answer> = {
  name: "the reliability grid",
  target: 50,
  query: `{ reliability { cells ${CELL} byPlayCount ${CELL} byGap ${CELL} } }`,
  sql: [CELLS],
  rowsOf: ({ reliability }) =>
    reliability.cells.map(({ playCount, gapFromSeconds, posterior }) => [
      playCount,
      gapFromSeconds === 0 ? -1 : Math.round(5 * Math.log10(gapFromSeconds / 100)),
      posterior.listens,
      posterior.skips,
    ]),
};
