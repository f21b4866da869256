import { quote, RepriseError } from "../../runtime/reprise-error.js";
import type { Maybe } from "../catalog/filters.js";
import { requireSurfaceName } from "../catalog/known-names.js";
import { LOCKS } from "../db/locks.js";
import type { Reader } from "../db/reader.js";
import type { Writer } from "../db/writer.js";
import { FeatureMismatch, type FeatureNaming, type Named } from "./model-features.js";
import { Model } from "./model.js";

/** A fitted model. It never changes, and its content is JSON that identifies no user. */
export type Fitted<Content> = Content & { version: number; fittedAt: Date };

/** The stored versions of one kind of model. A missing `surface` means the whole log. */
export class ModelKind<Content extends object> {
  constructor(
    /** As `reprise fit` names it. */
    readonly name: string,
    /** Left out for a kind that has no list of features. */
    private readonly features?: FeatureNaming<Content>,
  ) {}

  /** Stores the next version. */
  async save(writer: Writer, surface: Maybe<string>, content: Content): Promise<Fitted<Content>> {
    await writer.lock(LOCKS.models, "alone");
    const series = { kind: this.name, surface: surface ?? "" };
    const newest = await writer.entities((manager) => manager.maximum(Model, "version", series));
    const saved = { version: (newest ?? 0) + 1, fittedAt: new Date() };
    const row = { ...series, ...saved, content: this.features?.name(content) ?? content };
    await writer.entities((manager) => manager.insert(Model, row));
    return { ...content, ...saved };
  }

  /** The given version, or else the newest. The same object comes back for as long as it is kept in memory. */
  async find(
    reader: Reader,
    surface: Maybe<string>,
    version?: Maybe<number>,
  ): Promise<Fitted<Content> | null> {
    const where = {
      kind: this.name,
      surface: surface ?? "",
      ...(typeof version === "number" && { version }),
    };
    const head = await reader.entities((manager) =>
      manager.findOne(Model, { where, order: { version: "DESC" } }),
    );
    if (!head) return null;
    const identity = [head.kind, head.surface, head.version];
    const load = async (): Promise<{ model: Fitted<Content>; bytes: number }> => {
      const { json } = await reader.row<{ json: string }>(
        "select content::text as json from models where kind = $1 and surface = $2 and version = $3",
        identity,
      );
      const content = this.align(JSON.parse(json) as Named<Content>, surface, head.version);
      return { model: { ...content, version: head.version, fittedAt: head.fittedAt }, bytes: json.length };
    };
    const kept = await reader.memory.remember(
      JSON.stringify(identity),
      head.fittedAt.getTime(),
      load,
      ({ bytes }) => bytes,
    );
    return kept.model;
  }

  /** One field of the newest version, even if this code cannot use that model. */
  async newestField<Field extends keyof Content>(
    reader: Reader,
    surface: Maybe<string>,
    field: Field,
  ): Promise<Content[Field] | undefined> {
    const rows = await reader.rows<{ value: Content[Field] }>(
      `select content -> $3::text as value from models
       where kind = $1 and surface = $2 and version = (select max(version) from models where kind = $1 and surface = $2)`,
      [this.name, surface ?? "", field],
    );
    return rows.at(0)?.value;
  }

  /** For each surface that has a model. The whole log's surface is empty. */
  newestVersions(reader: Reader): Promise<{ surface: string; version: number }[]> {
    return reader.rows(
      "select surface, max(version) as version from models where kind = $1 group by surface order by surface",
      [this.name],
    );
  }

  /** As `find`, but a missing model is an error that says how to fit it. */
  async require(reader: Reader, surface: Maybe<string>, version?: Maybe<number>): Promise<Fitted<Content>> {
    const model = await this.find(reader, surface, version);
    if (model) return model;
    if (surface) await requireSurfaceName(reader, "surface", surface);
    const which = typeof version === "number" ? `version ${version} of the` : "fitted";
    const { what, command } = this.wordsFor(surface);
    throw new RepriseError("MODEL_NOT_FITTED", `There is no ${which} ${what}. Fit one with: ${command}`);
  }

  private align(stored: Named<Content>, surface: Maybe<string>, version: number): Content {
    try {
      return this.features?.align(stored) ?? stored;
    } catch (error) {
      if (!(error instanceof FeatureMismatch)) throw error;
      const { what, command } = this.wordsFor(surface);
      throw new RepriseError(
        "MODEL_NOT_FITTED",
        `Version ${version} of the ${what} ${error.message}. Use the Reprise that fitted it, or fit another with: ${command}`,
      );
    }
  }

  /** How an error names the model of a surface, and the command that fits it. */
  private wordsFor(surface: Maybe<string>): { what: string; command: string } {
    const [where, option] = surface ? [` for ${quote(surface)}`, ` --surface ${quote(surface)}`] : ["", ""];
    return { what: `${this.name} model${where}`, command: `reprise fit ${this.name}${option}` };
  }
}
