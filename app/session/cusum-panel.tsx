export default function CusumPanel(): null {
  return null;
}
