"""How other devices find this computer and know it: its addresses and its certificate."""

import ipaddress
import socket
import ssl
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from talktree.core.errors import InputError
from talktree.storage.disk import write_private

# Apple's devices refuse a certificate that lasts longer.
LIFETIME = timedelta(days=397)
_VIRTUAL = ("docker", "br-", "veth", "vir", "vmnet", "vmware", "vbox", "bridge", "utun", "tun")


@dataclass(frozen=True)
class Certificate:
    """`names` are the host names that it is for. With no `key`, the file holds that too."""

    file: Path
    key: Path | None
    names: list[str]
    fingerprint: str
    expires: datetime


def own_addresses() -> list[str]:
    """Read from the interfaces, with nothing sent. Those likeliest to be the school's are first."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL), each.address.startswith("169.254."), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
        if not ipaddress.ip_address(each.address).is_loopback
    ]
    return [address for *_, address in sorted(found)]


def read_certificate(file: Path, key: Path | None) -> Certificate:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file, key, password="")
        leaf = x509.load_pem_x509_certificates(file.read_bytes())[0]
    except (OSError, ValueError) as error:
        raise InputError(
            f"{file} cannot be used as the certificate. It must be PEM, with its own "
            f"unencrypted private key in the same file or in --key. ({error})"
        ) from error
    names = [
        name.lower()
        for extension in leaf.extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for name in extension.value.get_values_for_type(x509.DNSName)
    ]
    fingerprint = leaf.fingerprint(hashes.SHA256()).hex()
    return Certificate(file, key, names, fingerprint, leaf.not_valid_after_utc)


def own_certificate(home: Path, addresses: list[str]) -> Certificate:
    """Made once and kept, so that a device that has accepted it is not asked again."""
    file = home / "certificate.pem"
    if file.exists():
        kept = read_certificate(file, None)
        if kept.expires > datetime.now(UTC) + timedelta(days=1):
            return kept
    write_private(file, _self_signed(addresses))
    return read_certificate(file, None)


def _self_signed(addresses: list[str]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "talktree")])
    names: list[x509.GeneralName] = [x509.IPAddress(ipaddress.ip_address(a)) for a in addresses]
    if (host := socket.gethostname().partition(".")[0]).isascii():
        names += [x509.DNSName(host), x509.DNSName(f"{host}.local")]
    start = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return certificate.public_bytes(pem) + private
