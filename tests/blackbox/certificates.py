"""Self-signed certificates for 127.0.0.1."""

import ssl
import subprocess
from pathlib import Path


class Certificate:
    """Writes certificate.pem and key.pem in `folder`, over any that are there."""

    def __init__(self, folder: Path, days: int = 1) -> None:
        folder.mkdir(exist_ok=True)
        self.path, self.key = folder / "certificate.pem", folder / "key.pem"
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
        command += f" -days {days} -subj /CN=locinet -addext subjectAltName=IP:127.0.0.1"
        files = ["-out", self.path, "-keyout", self.key]
        subprocess.run([*command.split(), *files], check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=self.path)
        self.config = f"[server]\ntls_certificate = {self.path}\ntls_key = {self.key}\n"
