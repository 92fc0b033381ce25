export default function Settings(): null {
  return null;
}
