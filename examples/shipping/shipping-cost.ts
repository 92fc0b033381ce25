import { type FunctionSkill, skill } from "skillgate";

const EUROS_A_KILO = new Map([
  ["DE", 4],
  ["FR", 5],
  ["NO", 9],
]);

export const shippingCost: FunctionSkill = skill("shipping_cost", {
  description: "Price of sending a parcel",
  input: {
    country: { type: "string", description: "A two-letter country code" },
    kilos: { type: "number", description: "Weight", required: false },
  },
  handler: async ({ country, kilos = 1 }): Promise<{ euros: number }> => {
    const rate = EUROS_A_KILO.get(country.toUpperCase());
    if (rate === undefined) throw new Error(`We ship only to ${[...EUROS_A_KILO.keys()].join(", ")}.`);
    if (kilos <= 0) throw new Error("The weight must be above zero.");
    return { euros: rate * Math.ceil(kilos) };
  },
});
