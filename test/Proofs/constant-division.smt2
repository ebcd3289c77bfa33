; RUN: %prove %s
; Division by a constant with a high multiply (Quotients.cpp, Div.cpp).

; Below 2^31 the constants are those of plan-magic.smt2, and mulhi(x, m) >> (s-1)
; is mulhi(2x, m) >> s. The twin allows s = 0, that is d = 1.
(declare-const product (_ BitVec 64)) (declare-const s (_ BitVec 32))
(define-fun high ((v (_ BitVec 64))) (_ BitVec 32) ((_ extract 63 32) v))
(define-fun same-as-plan ((wrong Bool)) Bool
  (=> (and (bvult product #x8000000000000000) (bvult s #x00000020)
           (or wrong (bvugt s #x00000000)))
      (= (bvlshr (high product) (bvsub s #x00000001))
         (bvlshr (high (bvadd product product)) s))))

; At any width: floor(x m / P) = x / d if m d exceeds P by so little that x times
; the excess is below P. LLVM chooses m and P for 64-bit constants. The variables
; range over the reals, which Z3 decides and which include the integers.
(declare-const x Real) (declare-const d Real) (declare-const q Real)
(declare-const r Real) (declare-const m Real) (declare-const P Real)
(define-fun multiplier-rounded-up ((wrong Bool)) Bool
  (let ((excess (- (* m d) P)))
    (=> (and (>= x 0) (>= d 1) (>= P 1) (>= excess 0)
             (ite wrong (<= (* x excess) P) (< (* x excess) P))
             (= x (+ (* q d) r)) (<= 0 r (- d 1)))
        (and (<= (* q P) (* x m)) (< (* x m) (* (+ q 1) P))))))

; A multiplier of 65 bits: t is the high product with its low 64, so t <= x, and
; (x + t) / 2 is wanted. The twin lets that sum wrap.
(declare-const bx (_ BitVec 64)) (declare-const t (_ BitVec 64))
(define-fun halving ((wrong Bool)) Bool
  (=> (bvule t bx)
      (= ((_ extract 64 1) (bvadd ((_ zero_extend 1) bx) ((_ zero_extend 1) t)))
         (ite wrong (bvlshr (bvadd bx t) (_ bv1 64))
                    (bvadd (bvlshr (bvsub bx t) (_ bv1 64)) t)))))

; Signed division from the magnitudes, for every 8-bit input, the most negative
; included. The twin looks at the dividend's sign alone.
(declare-const a (_ BitVec 8)) (declare-const b (_ BitVec 8))
(define-fun size ((v (_ BitVec 8))) (_ BitVec 8) (ite (bvslt v #x00) (bvneg v) v))
(define-fun signs-at-8-bits ((wrong Bool)) Bool
  (let ((unsigned (bvudiv (size a) (size b))))
  (let ((quotient (ite (bvslt (ite wrong a (bvxor a b)) #x00) (bvneg unsigned) unsigned)))
    (=> (distinct b #x00)
        (and (= quotient (bvsdiv a b)) (= (bvsub a (bvmul quotient b)) (bvsrem a b)))))))
