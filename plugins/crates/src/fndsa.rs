//! FN-DSA from the crate fn-dsa. It signs the message itself, with an empty context.

use fn_dsa::{
    KeyPairGenerator, KeyPairGeneratorStandard, SigningKey, SigningKeyStandard, VerifyingKey,
    VerifyingKeyStandard, DOMAIN_NONE, HASH_ID_RAW,
};
use rand_core::OsRng;

/// FN-DSA of degree 2^LOGN.
pub struct FnDsa<const LOGN: u32>;

impl<const LOGN: u32> crate::Scheme for FnDsa<LOGN> {
    const PUBLIC_KEY_BYTES: usize = fn_dsa::vrfy_key_size(LOGN);
    const SECRET_KEY_BYTES: usize = fn_dsa::sign_key_size(LOGN);
    const SIGNATURE_BYTES: usize = fn_dsa::signature_size(LOGN);
    type Signer = SigningKeyStandard;
    type Verifier = VerifyingKeyStandard;

    fn keypair(public_key: &mut [u8], secret_key: &mut [u8]) {
        KeyPairGeneratorStandard::default().keygen(LOGN, &mut OsRng, secret_key, public_key);
    }

    fn signer(secret_key: &[u8]) -> Option<Self::Signer> {
        SigningKey::decode(secret_key)
    }

    fn verifier(public_key: &[u8]) -> Option<Self::Verifier> {
        VerifyingKey::decode(public_key)
    }

    fn sign(signer: &mut Self::Signer, message: &[u8], signature: &mut [u8]) -> Option<()> {
        signer.sign(&mut OsRng, &DOMAIN_NONE, &HASH_ID_RAW, message, signature)
    }

    fn verify(verifier: &Self::Verifier, message: &[u8], signature: &[u8]) -> bool {
        verifier.verify(signature, &DOMAIN_NONE, &HASH_ID_RAW, message)
    }
}
