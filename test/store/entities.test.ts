import { expect, test } from "@jest/globals";
import { ormconfig } from "../../ormconfig.js";
import { useService } from "../support/service.js";

const service = useService();

const ENTITIES = ormconfig({}).entities.map((entity) => [entity.name, entity]);

test.each(ENTITIES)("%s has the names, types and nullability of its table's columns", (_, entity) =>
  service.store.read(async (reader) => {
    const { dataSource } = await reader.entities(async (manager) => manager);
    const { tableName, columns } = dataSource.getMetadata(entity);
    const declared = columns
      .filter((column) => !column.isVirtualProperty)
      .map((column) => ({
        name: column.databaseName,
        type: dataSource.driver.normalizeType(column) + (column.isArray ? "[]" : ""),
        nullable: column.isNullable,
      }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    const migrated = await reader.rows(
      `select attname as name, format_type(atttypid, atttypmod) as type, not attnotnull as nullable
       from pg_attribute where attrelid = $1::regclass and attnum > 0 and not attisdropped order by attname`,
      [tableName],
    );
    expect(declared).toEqual(migrated);
  }),
);
