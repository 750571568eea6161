// A large file takes a while to upload: show that something is happening, and send it once.
const form = document.getElementById("upload");

function showUploading(uploading) {
  form.querySelector("progress").hidden = !uploading;
  form.querySelector("button").disabled = uploading;
}

form.addEventListener("submit", () => showUploading(true));
addEventListener("pageshow", () => showUploading(false));
