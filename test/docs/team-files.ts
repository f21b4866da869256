import { DAY, HOUR, MONDAY } from "../support/rows.js";

const PAIRS = 800;
const [DAYS, ASSIGNED_ON] = [63, 28];
const SURFACE = "discover_weekly";

const timeOf = (day, hour = 0) => new Date(MONDAY + day * DAY + hour * HOUR).toISOString();

/**
 * The files that the product teams' page imports. The export goes on from `firstLines`, which the page shows.
 *
 * People come in pairs who do the same things, one in each variant, but for this: from assignment on, the candidate's
 * plays last 20% longer. Bots in the control then play more than that difference, so only the filter lets it ship.
 */
export function teamFiles(firstLines) {
  const files = {
    "export.csv": [firstLines.trim()],
    "users.csv": ["user_id,plan,flag"],
    "tracks.csv": ["track_id,title,artist", "t17,A Song,A Band"],
    "assignments.csv": ["user_id,experiment,variant,assigned_at"],
    "surveys.csv": ["user_id,week,score,surface,question"],
  };
  const enrol = (user, variant, flag) => {
    files["users.csv"].push(`${user},free,${flag}`);
    files["assignments.csv"].push(`${user},ranker,${variant},${timeOf(ASSIGNED_ON)}`);
  };
  const log = (user, time, action, { song = "", seconds = "", source = SURFACE, price = "", os = "web" }) =>
    files["export.csv"].push(
      [user, song, time.slice(0, 19).replace("T", " "), action, seconds, source, price, os, "5.0"].join(),
    );

  for (let pair = 0; pair < PAIRS; pair++) {
    for (const variant of ["production", "candidate"]) {
      const [user, os] = [`${variant}-${pair}`, ["ios", "android", "web"][pair % 3]];
      enrol(user, variant, "");
      if (pair < 100)
        files["surveys.csv"].push(`${user},${timeOf(21)},${1 + (pair % 5)},${SURFACE},this_week`);
      // One pair in fifty leaves a week into the experiment.
      const leaves = pair % 50 === 0 ? ASSIGNED_ON + 7 : DAYS;
      for (let day = pair % 7; day < leaves; day += 7) {
        const gain = variant === "candidate" && day >= ASSIGNED_ON ? 1.2 : 1;
        const [time, song] = [timeOf(day, pair % 24), `t${day}`];
        log(user, time, "Card Shown", { os });
        log(user, time, "Track Played", {
          song,
          seconds: Math.round(gain * 5 * (20 + ((pair * day) % 23))),
          os,
        });
        if ((pair + day) % 4 === 0) log(user, time, "Track Played", { song: "t1", seconds: gain * 5, os });
        if ((pair + day) % 5 === 0) log(user, time, "Track Liked", { song, os });
        if ((pair + day) % 31 === 0) log(user, time, "Order Paid", { source: "", price: 9.99, os });
      }
    }
  }
  for (const bot of ["bot-1", "bot-2"]) {
    enrol(bot, "production", "bot");
    for (let play = 0; play < 400; play++)
      log(bot, timeOf(ASSIGNED_ON + 1, play), "Track Played", { song: `t${play}`, seconds: 240 });
  }
  return Object.fromEntries(Object.entries(files).map(([name, lines]) => [name, lines.join("\n")]));
}
