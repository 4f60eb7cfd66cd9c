// The browser reads the file, so that the server keeps none, and sends no more than it takes to refuse a long one.
const input = element.querySelector("input");
element.querySelector("button").addEventListener("click", () => input.click());
input.addEventListener("change", () => {
  const [file] = input.files;
  if (!file) return;
  const reader = new FileReader();
  reader.onloadend = () => {
    trigger("upload", { name: file.name, content: reader.error ? null : (reader.result.split(",")[1] ?? "") });
    input.value = ""; // so that the same file can be chosen again
  };
  reader.readAsDataURL(file.slice(0, props.bytes_sent));
});
