; RUN: %prove %s
; Doing 64-bit index arithmetic in 32 bits. Multiplication and division, which
; Z3 cannot finish at full width, are checked for every 12-bit input instead.

(declare-const x (_ BitVec 64)) (declare-const y (_ BitVec 64))
(define-fun low ((v (_ BitVec 64))) (_ BitVec 32) ((_ extract 31 0) v))
(define-fun zext ((v (_ BitVec 32))) (_ BitVec 64) ((_ zero_extend 32) v))
(define-fun sext ((v (_ BitVec 32))) (_ BitVec 64) ((_ sign_extend 32) v))
(define-fun u31 ((v (_ BitVec 64))) Bool (bvult v #x0000000080000000))
(define-fun u32 ((v (_ BitVec 64))) Bool (bvult v #x0000000100000000))
(define-fun s32 ((v (_ BitVec 64))) Bool (u32 (bvadd v #x0000000080000000)))

;--- What commutes with truncation needs no bound -----------------------------

; The twin adds a right shift.
(define-fun modular-operations ((wrong Bool)) Bool
  (and (= (low (bvadd x y)) (bvadd (low x) (low y)))
       (= (low (bvsub x y)) (bvsub (low x) (low y)))
       (= (low (bvand x y)) (bvand (low x) (low y)))
       (= (low (bvor x y)) (bvor (low x) (low y)))
       (= (low (bvxor x y)) (bvxor (low x) (low y)))
       (= (low (bvnot x)) (bvsub #xffffffff (low x)))
       (=> wrong (= (low (bvlshr x #x0000000000000001)) (bvlshr (low x) #x00000001)))))

; Hardware takes a shift's amount modulo 32, and in IR a larger one is poison.
(define-fun left-shift ((wrong Bool)) Bool
  (=> (bvult y (ite wrong #x0000000000000021 #x0000000000000020))
      (= (low (bvshl x y)) (bvshl (low x) (bvand (low y) #x0000001f)))))

;--- Every other use needs one ------------------------------------------------

; Each twin takes the other extension.
(define-fun zero-extension ((wrong Bool)) Bool
  (=> (u32 x) (= x (ite wrong (sext (low x)) (zext (low x))))))
(define-fun sign-extension ((wrong Bool)) Bool
  (=> (s32 x) (= x (ite wrong (zext (low x)) (sext (low x))))))

; InstCombine's spellings of them, some with an element's size. The twins take
; the other range.
(define-fun mask-extension ((wrong Bool)) Bool
  (=> (ite wrong (u32 x) (u31 x)) (= (bvand x #x000000007fffffff) x)))
(define-fun word () (_ BitVec 64) #x0000000000000020)
(define-fun moved-sign-extension ((wrong Bool)) Bool
  (let ((moved (bvashr (bvshl x word) (bvsub word y))))
    (=> (bvule y word)
        (and (= (low moved) (low (bvshl x y)))
             (=> (ite wrong (u32 x) (s32 x)) (= moved (bvshl x y)))))))
(define-fun moved-zero-extension ((wrong Bool)) Bool
  (let ((moved (bvand (bvshl x y) (bvshl #x00000000ffffffff y))))
    (=> (bvule y word)
        (and (= (low moved) (low (bvshl x y)))
             (=> (ite wrong (s32 x) (u32 x)) (= moved (bvshl x y)))))))

; Non-negative operands compare as unsigned, whatever the predicate was.
(define-fun unsigned-comparison ((wrong Bool)) Bool
  (=> (and (u32 x) (u32 y))
      (and (= (= x y) (= (low x) (low y)))
           (= (bvult x y) (bvult (low x) (low y)))
           (= (bvslt x y) (ite wrong (bvslt (low x) (low y)) (bvult (low x) (low y)))))))

; The twin mixes the two ranges.
(define-fun signed-comparison ((wrong Bool)) Bool
  (=> (and (s32 x) (ite wrong (u32 y) (s32 y)))
      (and (= (= x y) (= (low x) (low y)))
           (= (bvult x y) (bvult (low x) (low y)))
           (= (bvslt x y) (bvslt (low x) (low y))))))

(define-fun right-shift ((wrong Bool)) Bool
  (=> (bvult y #x0000000000000020)
      (and (=> (or wrong (u32 x)) (= (bvlshr x y) (zext (bvlshr (low x) (low y)))))
           (=> (s32 x) (= (bvashr x y) (sext (bvashr (low x) (low y))))))))

; One test of the OR covers all operands. The twin tests their sum.
(define-fun guard-by-or ((wrong Bool)) Bool
  (= (u31 (ite wrong (bvadd x y) (bvor x y))) (and (u31 x) (u31 y))))

;--- Multiplication and division, from 12 bits to 6 ---------------------------

(declare-const a (_ BitVec 12)) (declare-const b (_ BitVec 12))
(define-fun half ((v (_ BitVec 12))) (_ BitVec 6) ((_ extract 5 0) v))
(define-fun whole ((v (_ BitVec 6))) (_ BitVec 12) ((_ zero_extend 6) v))

; The twin takes the whole product for narrow.
(define-fun product ((wrong Bool)) Bool
  (= (ite wrong (bvmul a b) (whole (half (bvmul a b)))) (whole (bvmul (half a) (half b)))))

; Signed or not, as unsigned. The twin allows a dividend of -1.
(define-fun division ((wrong Bool)) Bool
  (=> (and (bvsle (ite wrong #xfff #x000) a) (bvslt a #x040) (bvslt #x000 b) (bvslt b #x040))
      (let ((q (whole (bvudiv (half a) (half b)))) (r (whole (bvurem (half a) (half b)))))
        (and (= (bvsdiv a b) (bvudiv a b) q) (= (bvsrem a b) (bvurem a b) r)))))

; Python's and MLIR's floor needs no fix-up, nor Julia's check of the most
; negative dividend. The twin allows negative divisors.
(define-fun floor-fix-up ((wrong Bool)) Bool
  (=> (and (bvsle #x000 a) (ite wrong (distinct b #x000) (bvslt #x000 b)))
      (and (not (and (distinct (bvsrem a b) #x000) (bvslt (bvxor (bvsrem a b) b) #x000)))
           (distinct b #xfff))))

; A dividend of either sign: divide its magnitude, and give the results its sign.
; The twin allows a dividend whose low half has the other sign.
(define-fun division-by-magnitude ((wrong Bool)) Bool
  (let ((negative (bvslt (half a) #b000000)))
  (let ((size (ite negative (bvneg (half a)) (half a))))
  (let ((q (bvudiv size (half b))) (r (bvurem size (half b))))
    (=> (and (bvslt #xfe0 a) (bvslt a (ite wrong #x021 #x020)) (bvslt #x000 b) (bvslt b #x020))
        (and (= (bvsdiv a b) ((_ sign_extend 6) (ite negative (bvneg q) q)))
             (= (bvsrem a b) ((_ sign_extend 6) (ite negative (bvneg r) r)))))))))
