export const CITIES = {
  Tromsø: 69.65,
  Reykjavík: 64.15,
  London: 51.51,
  Tokyo: 35.68,
  Singapore: 1.35,
  Sydney: -33.87,
} as const;
export type City = keyof typeof CITIES;

export interface Daylight {
  city: City;
  latitude: number;
  cities: City[];
  /** Hours from sunrise to sunset, for each day of the year. */
  hours: number[];
}

const RADIANS = Math.PI / 180;
const AXIAL_TILT = 23.44 * RADIANS;
/** The sun's centre is this far below the horizon when its edge appears, refraction included. */
const HORIZON = -0.833 * RADIANS;

export function daylightIn(city: City): Daylight {
  const latitude = CITIES[city] * RADIANS;
  const hours = Array.from({ length: 365 }, (_, day) => {
    const declination = -AXIAL_TILT * Math.cos((2 * Math.PI * (day + 10)) / 365);
    const cosine =
      (Math.sin(HORIZON) - Math.sin(latitude) * Math.sin(declination)) / (Math.cos(latitude) * Math.cos(declination));
    return Number(((24 * Math.acos(Math.max(-1, Math.min(1, cosine)))) / Math.PI).toFixed(2));
  });
  return { city, latitude: CITIES[city], cities: Object.keys(CITIES) as City[], hours };
}
