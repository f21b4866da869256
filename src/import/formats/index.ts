import type { Format } from "../format.js";
import { access } from "./access.js";
import { appleMusic } from "./apple-music.js";
import { assignments } from "./assignments.js";
import { audioFeatures } from "./audio-features.js";
import { concertChoices, concertRatings } from "./concert-answers.js";
import { concertPredictions } from "./concert-predictions.js";
import { concerts } from "./concerts.js";
import { erasures } from "./erasures.js";
import { events, tracklessEvents } from "./events.js";
import { experiments } from "./experiments.js";
import { lastfm, lastfm1k } from "./lastfm.js";
import { listenBrainz } from "./listenbrainz.js";
import { logEnd } from "./log-end.js";
import { models } from "./models.js";
import { plays, scrobbleTable } from "./plays.js";
import { spotifyAccount } from "./spotify-account.js";
import { spotifyExtended } from "./spotify-extended.js";
import { spotifyLibrary } from "./spotify-library.js";
import { OVERLAP_FORMATS } from "./exported-sources.js";
import { spotifyPlaylists } from "./spotify-playlists.js";
import { trackAliases } from "./track-aliases.js";
import { surveys } from "./surveys.js";
import { tracks } from "./tracks.js";
import { listedTracks, trackNames } from "./undescribed-tracks.js";
import { users } from "./users.js";

/** Every kind of file. Of two that fit equally well, the earlier is chosen; a zip's are saved in this order. */
export const FORMATS: Format[] = [
  access,
  erasures,
  users,
  tracks,
  events,
  surveys,
  assignments,
  spotifyExtended,
  spotifyAccount,
  spotifyPlaylists,
  spotifyLibrary,
  lastfm1k,
  lastfm,
  listenBrainz,
  appleMusic,
  plays,
  scrobbleTable,
  tracklessEvents,
  audioFeatures,
  trackAliases,
  ...OVERLAP_FORMATS,
  listedTracks,
  trackNames,
  logEnd,
  models,
  experiments,
  concerts,
  concertPredictions,
  concertRatings,
  concertChoices,
];
