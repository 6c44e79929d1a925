//! SQIsign of NIST's round 3, at level I, from the crate sqisign-rs.

use rand_core::OsRng;
use sqisign_rs::{Level, Level1, PreparedPublicKey, PublicKey, SigningKey};
use sqisign_verify::types::verify_bytes_prepared;

pub struct SqiSign1;

impl crate::Scheme for SqiSign1 {
    const PUBLIC_KEY_BYTES: usize = 83;
    const SECRET_KEY_BYTES: usize = Level1::SK_BYTES;
    const SIGNATURE_BYTES: usize = 200;
    type Signer = SigningKey<Level1>;
    type Verifier = PreparedPublicKey<Level1>;

    fn keypair(public_key: &mut [u8], secret_key: &mut [u8]) {
        let (public, secret) = sqisign_rs::generate::<Level1>(&mut OsRng);
        public_key.copy_from_slice(&public.to_bytes());
        secret_key.copy_from_slice(&secret.to_bytes());
    }

    fn signer(secret_key: &[u8]) -> Option<Self::Signer> {
        SigningKey::from_bytes(secret_key).ok()
    }

    fn verifier(public_key: &[u8]) -> Option<Self::Verifier> {
        PublicKey::from_bytes(public_key).ok()?.prepare().ok()
    }

    fn sign(signer: &mut Self::Signer, message: &[u8], signature: &mut [u8]) -> Option<()> {
        signature.copy_from_slice(&signer.sign(message, &mut OsRng).ok()?.to_bytes());
        Some(())
    }

    fn verify(verifier: &Self::Verifier, message: &[u8], signature: &[u8]) -> bool {
        verify_bytes_prepared(verifier, message, signature).is_ok()
    }
}
