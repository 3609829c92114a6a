//! TLS, for the server and for `judge submit`.

use std::path::Path;
use std::sync::Arc;

use judge_model::error::{Error, FileContext, Result};
use tokio_rustls::rustls::crypto::CryptoProvider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

pub fn acceptor(certificate_file: &Path, key_file: &Path) -> Result<TlsAcceptor> {
    let certificates = std::fs::read(certificate_file).reading(certificate_file)?;
    let chain: Vec<CertificateDer<'_>> = CertificateDer::pem_slice_iter(&certificates)
        .flatten()
        .collect();
    if chain.is_empty() {
        return Err(
            Error::in_file(certificate_file, "this holds no certificate")
                .help("give a PEM file, such as fullchain.pem"),
        );
    }
    let Ok(key) = PrivateKeyDer::from_pem_slice(&std::fs::read(key_file).reading(key_file)?) else {
        return Err(Error::in_file(key_file, "this holds no private key")
            .help("give a PEM file that needs no passphrase"));
    };
    let config = ServerConfig::builder_with_provider(cryptography())
        .with_safe_default_protocol_versions()
        .map_err(Error::judge)?
        .with_no_client_auth()
        .with_single_cert(chain, key);
    let config = config.map_err(|error| {
        Error::in_file(key_file, format!("this key cannot be used ({error})"))
            .help("give the key of that certificate")
    })?;
    Ok(Arc::new(config).into())
}

/// It trusts what the machine trusts, or else `$SSL_CERT_FILE`.
pub fn connector() -> Result<TlsConnector, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let builder = ClientConfig::builder_with_provider(cryptography())
        .with_safe_default_protocol_versions()?;
    Ok(Arc::new(builder.with_root_certificates(roots).with_no_client_auth()).into())
}

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but aws-lc would double the build"
)]
fn cryptography() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
