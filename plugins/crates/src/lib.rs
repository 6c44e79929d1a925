//! Gives Rust crates the C interface of a pqzone plug-in, which docs/plugins.md describes.

mod fndsa;
mod sqisign;

/// A signature scheme with keys and signatures of fixed sizes.
trait Scheme {
    const PUBLIC_KEY_BYTES: usize;
    const SECRET_KEY_BYTES: usize;
    const SIGNATURE_BYTES: usize;
    /// A secret key, decoded and ready for use.
    type Signer;
    /// A public key, decoded and ready for use.
    type Verifier;

    fn keypair(public_key: &mut [u8], secret_key: &mut [u8]);
    fn signer(secret_key: &[u8]) -> Option<Self::Signer>;
    fn verifier(public_key: &[u8]) -> Option<Self::Verifier>;
    fn sign(signer: &mut Self::Signer, message: &[u8], signature: &mut [u8]) -> Option<()>;
    fn verify(verifier: &Self::Verifier, message: &[u8], signature: &[u8]) -> bool;
}

/// The key that a thread used last. The C interface passes the encoded key to every call, but a
/// real signer or validator decodes it once, so that work must stay out of the times.
struct LastKey<T> {
    encoded: Vec<u8>,
    decoded: Option<Box<T>>,
}

impl<T> LastKey<T> {
    const NONE: Self = Self {
        encoded: Vec::new(),
        decoded: None,
    };

    fn get(&mut self, encoded: &[u8], decode: fn(&[u8]) -> Option<T>) -> Option<&mut T> {
        if self.encoded != encoded {
            self.encoded = encoded.to_vec();
            self.decoded = decode(encoded).map(Box::new);
        }
        self.decoded.as_deref_mut()
    }
}

/// Exports a scheme's three C functions. Their caller passes buffers of the scheme's sizes.
macro_rules! export {
    ($scheme:ty, $prefix:ident) => {
        mod $prefix {
            use crate::{LastKey, Scheme};
            use std::cell::RefCell;
            use std::ffi::c_int;
            use std::slice::{from_raw_parts, from_raw_parts_mut};

            type S = $scheme;
            type Kept<T> = RefCell<LastKey<T>>;

            thread_local! {
                static SIGNER: Kept<<S as Scheme>::Signer> = RefCell::new(LastKey::NONE);
                static VERIFIER: Kept<<S as Scheme>::Verifier> = RefCell::new(LastKey::NONE);
            }

            #[export_name = concat!(stringify!($prefix), "_crypto_sign_keypair")]
            unsafe extern "C" fn keypair(public_key: *mut u8, secret_key: *mut u8) -> c_int {
                S::keypair(
                    from_raw_parts_mut(public_key, S::PUBLIC_KEY_BYTES),
                    from_raw_parts_mut(secret_key, S::SECRET_KEY_BYTES),
                );
                0
            }

            #[export_name = concat!(stringify!($prefix), "_crypto_sign_signature")]
            unsafe extern "C" fn sign(
                signature: *mut u8,
                signature_len: *mut usize,
                message: *const u8,
                message_len: usize,
                secret_key: *const u8,
            ) -> c_int {
                *signature_len = S::SIGNATURE_BYTES;
                let signature = from_raw_parts_mut(signature, S::SIGNATURE_BYTES);
                let message = from_raw_parts(message, message_len);
                let key = from_raw_parts(secret_key, S::SECRET_KEY_BYTES);
                SIGNER
                    .with_borrow_mut(|last| S::sign(last.get(key, S::signer)?, message, signature))
                    .map_or(-1, |()| 0)
            }

            #[export_name = concat!(stringify!($prefix), "_crypto_sign_verify")]
            unsafe extern "C" fn verify(
                signature: *const u8,
                signature_len: usize,
                message: *const u8,
                message_len: usize,
                public_key: *const u8,
            ) -> c_int {
                let signature = from_raw_parts(signature, signature_len);
                let message = from_raw_parts(message, message_len);
                let key = from_raw_parts(public_key, S::PUBLIC_KEY_BYTES);
                VERIFIER.with_borrow_mut(|last| match last.get(key, S::verifier) {
                    Some(verifier) if S::verify(verifier, message, signature) => 0,
                    _ => -1,
                })
            }
        }
    };
}

export!(crate::fndsa::FnDsa<{ fn_dsa::FN_DSA_LOGN_512 }>, fn_dsa_512);
export!(
    crate::fndsa::FnDsa<{ fn_dsa::FN_DSA_LOGN_1024 }>,
    fn_dsa_1024
);
export!(crate::sqisign::SqiSign1, sqisign_1);
