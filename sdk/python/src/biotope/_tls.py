"""The certificate for go-plugin's AutoMTLS, which the host asks for on Windows."""

import base64
import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def certify() -> tuple[bytes, bytes, str]:
    """Return a new key and its certificate in PEM, and the certificate as the handshake has it.

    The host proves itself by its token: go-plugin gives it a P-521 certificate, which not every build of
    gRPC accepts.
    """
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "localhost")])
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return (
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
        certificate.public_bytes(pem),
        base64.b64encode(certificate.public_bytes(serialization.Encoding.DER)).decode().rstrip("="),
    )
