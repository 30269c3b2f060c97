"""Each contest is its own certificate authority. An invitation is a certificate from it, and where to go."""

import ssl
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Self

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID
from pydantic import BaseModel, Field, ValidationError

from mojlib.cluster.addresses import EVERY_ADDRESS, own_addresses
from mojlib.rules.refusal import Refused
from mojlib.store.private import write_private
from mojlib.text import decode

FOLDER = "cluster"
MAX_INVITATION_BYTES = 64 * 1024
# The clocks of machines with no internet cannot be trusted, so a certificate lasts as long as its authority.
ALWAYS = datetime(1970, 1, 2, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)


@dataclass(frozen=True)
class Identity:
    """All three as PEM."""

    authority: str
    certificate: str
    key: str


class HubAddress(BaseModel):
    hosts: Annotated[list[str], Field(min_length=1)]  # tried in turn
    port: Annotated[int, Field(ge=1, le=65535)]


class Invitation(HubAddress):
    identity: Identity

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                invitation = cls.model_validate_json(decode(file.read(MAX_INVITATION_BYTES)))
            x509.load_pem_x509_certificate(invitation.identity.certificate.encode())
            serialization.load_pem_private_key(invitation.identity.key.encode(), None)
            ssl.create_default_context(cadata=invitation.identity.authority)
        except (OSError, TypeError, ValueError):
            raise Refused(
                "bad_invitation", "{path} is not an invitation. Make one with mojlib invite.", path=path
            ) from None
        return invitation


def _certificate(
    name: str, key: ec.EllipticCurvePrivateKey, signer: ec.EllipticCurvePrivateKey, use: x509.ExtensionType
) -> str:
    issuer = x509.SubjectKeyIdentifier.from_public_key(signer.public_key()).digest.hex()
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name or issuer)])
    certificate = (
        x509.CertificateBuilder(
            x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, issuer)]),
            subject,
            key.public_key(),
            x509.random_serial_number(),
            *ALWAYS,
        )
        .add_extension(use, critical=True)
        .sign(signer, hashes.SHA256())
    )
    return certificate.public_bytes(serialization.Encoding.PEM).decode()


def _pem(key: ec.EllipticCurvePrivateKey) -> str:
    plain = serialization.NoEncryption()
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain).decode()


def issue(folder: Path, *, for_hub: bool) -> Identity:
    """A worker's certificate is good only for connecting, so no worker can pass for the hub."""
    path = folder / FOLDER / "authority.key"
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(path, _pem(ec.generate_private_key(ec.SECP256R1())))
    signer = serialization.load_pem_private_key(path.read_bytes(), None)
    assert isinstance(signer, ec.EllipticCurvePrivateKey)
    key = ec.generate_private_key(ec.SECP256R1())
    use = ExtendedKeyUsageOID.SERVER_AUTH if for_hub else ExtendedKeyUsageOID.CLIENT_AUTH
    return Identity(
        authority=_certificate("", signer, signer, x509.BasicConstraints(ca=True, path_length=0)),
        certificate=_certificate("hub" if for_hub else "worker", key, signer, x509.ExtendedKeyUsage([use])),
        key=_pem(key),
    )


def note_address(folder: Path, host: str, port: int) -> None:
    write_private(folder / FOLDER / "address.json", HubAddress(hosts=[host], port=port).model_dump_json())


def invite(folder: Path, host: str | None = None) -> Invitation:
    """To where the contest last took workers. If that was every address, it lists this machine's."""
    try:
        address = HubAddress.model_validate_json((folder / FOLDER / "address.json").read_bytes())
    except (OSError, ValidationError):
        raise Refused(
            "no_cluster_port",
            "{folder} takes no workers yet. First run: mojlib serve {folder} --host 0.0.0.0 --cluster-port 8786",
            folder=folder,
        ) from None
    hosts = [host] if host else own_addresses() if address.hosts[0] in EVERY_ADDRESS else address.hosts
    return Invitation(hosts=hosts, port=address.port, identity=issue(folder, for_hub=False))
