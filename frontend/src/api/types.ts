import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Algorithm = Schemas["AlgorithmListing"];
export type Cell = Schemas["Cell"];
export type Figure = Schemas["Figure"];
export type Problem = Schemas["Problem"];
export type Report = Schemas["Report"];
export type WhatIf = Report["what_if"];

export type CpuLevel = Cell["cpu_level"];
export type Denial = Cell["denial"];
export type Fit = Schemas["QueryFit"]["fit"];
export type ResponseClass = Schemas["QueryFit"]["class"];

export type Study = Schemas["Study"];
export type Zone = Schemas["Zone"];
export type Capture = Schemas["ZoneCapture"];
export type Token = Schemas["Token"];
export type Worker = Schemas["Worker"];
export type Activity = NonNullable<Study["activity"]>;
