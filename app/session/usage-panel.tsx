export default function UsagePanel(): null {
  return null;
}
