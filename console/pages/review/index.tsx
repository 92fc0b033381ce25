export default function Review(): null {
  return null;
}
