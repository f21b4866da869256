import { histories, type ProjectionOf } from "../../engine/projections.js";
import { defineReducer } from "../../engine/reducer.js";

/** A user who has plays. */
export interface Player {
  key: number;
  histories: number;
  plays: number;
}

export const LIST_PLAYERS = defineReducer(import.meta, {
  name: "list players",
  reads: (): ProjectionOf<"histories"> => histories("repeated"),
  begin() {
    const players: Player[] = [];
    return {
      add(key, history) {
        const player = { key, histories: history.singles, plays: history.singles };
        for (; history.nextRepeated(); player.histories++) player.plays += history.plays;
        players.push(player);
      },
      end: () => players,
    };
  },
});
